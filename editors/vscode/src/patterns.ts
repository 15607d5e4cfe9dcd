// Turns a folder's own .gitignore patterns into ones that hold in that folder alone.
import { parse, sep } from "node:path";

/** The server matches a whole path without its drive, and with forward slashes. */
function fromTheRoot(folder: string): string {
  const parts = folder.slice(parse(folder).root.length).split(sep).filter(Boolean);
  return parts.map((part) => `/${part.replace(/[\\[\]*?]/g, "\\$&")}`).join("");
}

export function within(folder: string, pattern: string): string[] {
  const top = fromTheRoot(folder);
  if (!pattern.trim() || pattern.startsWith("#")) {
    return [];
  }
  // As in git, a slash before the end ties a pattern to the folder's top.
  const isTied = pattern.trimEnd().slice(0, -1).includes("/");
  const inside = isTied ? `${top}/${pattern.replace(/^\//, "")}` : `${top}/**/${pattern}`;
  const isWholePath = /^(~|[a-z]:)[/\\]/i.test(pattern) || pattern.startsWith(`${top}/`);
  return isWholePath ? [inside, pattern] : [inside];
}
