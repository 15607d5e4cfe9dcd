// Adds a larger model by running `onword model add`.
import { type ChildProcess, spawn } from "node:child_process";
import { homedir } from "node:os";
import { type CancellationToken, type Progress, ProgressLocation, window } from "vscode";
import { findProgram, missingMessage } from "./program";
import type { Server } from "./server";
import { programName, saveUserValue, userValue } from "./settings";

const MODELS = [
  { label: "smollm2-135m", description: "270 MB to download" },
  { label: "smollm2-360m", description: "725 MB to download; slower, and right more often" },
];
const KEPT_OUTPUT = 4000; // characters; only the last line is ever shown

let adding: ChildProcess | undefined;

/** A progress bar redraws its line after a carriage return. */
function lastLine(output: string): string {
  return output.trim().split(/[\r\n]/).at(-1)?.trim() ?? "";
}

/** A notification would turn `[text](target)` into a link, and a link can run a command. */
function plain(text: string): string {
  return text.replaceAll("](", "] (");
}

/** An interrupt lets the program tidy up. */
export function cancelAdding(): void {
  adding?.kill("SIGINT");
}

/** Resolves to false if the user cancels, and rejects with the program's own message. */
function download(name: string, progress: Progress<{ message: string }>, token: CancellationToken): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const program = findProgram(programName());
    if (!program) {
      throw new Error(missingMessage(programName()));
    }
    const child = spawn(program, ["model", "add", name], {
      cwd: homedir(),
      stdio: ["ignore", "ignore", "pipe"],
      windowsHide: true,
    });
    adding = child;
    let output = "";
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      output = (output + text).slice(-KEPT_OUTPUT);
      progress.report({ message: plain(lastLine(output)) });
    });
    token.onCancellationRequested(cancelAdding);
    child.on("error", reject);
    child.on("close", (code) => {
      adding = undefined;
      if (code === 0 || token.isCancellationRequested) {
        resolve(!token.isCancellationRequested);
      } else {
        reject(new Error(/^Error: (.+)/.exec(lastLine(output))?.[1] ?? "The program ended unexpectedly."));
      }
    });
  });
}

async function switchTo(name: string, server: Server): Promise<void> {
  // If it is set already, the server looked for it before it was there.
  await (userValue("model") === name ? server.restart() : saveUserValue("model", name));
  void window.showInformationMessage(`Onword has added ${name}, and is switching to it.`);
}

export async function addModel(server: Server): Promise<void> {
  const name = (await window.showQuickPick(MODELS, { title: "Add a Larger Model to Onword" }))?.label;
  if (!name) {
    return;
  }
  if (adding) {
    void window.showInformationMessage("Onword is still adding a model.");
    return;
  }
  const options = { location: ProgressLocation.Notification, title: `Adding ${name}`, cancellable: true };
  const added = await window
    .withProgress(options, (progress, token) => download(name, progress, token))
    .then(undefined, (error: Error) => void window.showErrorMessage(plain(`Could not add ${name}. ${error.message}`)));
  if (added) {
    await switchTo(name, server);
  }
}
