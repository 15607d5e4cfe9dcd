// Finds the onword program.
import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, isAbsolute, join, resolve } from "node:path";

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function missingMessage(name: string): string {
  return `The program "${name}" was not found. Run "pipx install ." in your clone of Onword.`;
}

/** Nothing is looked up relative to the open folder, which may be a stranger's. */
export function findProgram(name: string): string | undefined {
  // pipx installs to ~/.local/bin, which an editor started from the desktop may not have on its PATH.
  const folders = [...(process.env.PATH ?? "").split(delimiter).filter(isAbsolute), join(homedir(), ".local", "bin")];
  const paths =
    basename(name) === name
      ? folders.map((folder) => join(folder, name))
      : [resolve(homedir(), name.replace(/^~[/\\]/, ""))];
  return paths.flatMap((path) => (process.platform === "win32" ? [`${path}.exe`, path] : [path])).find(isProgram);
}
