// The settings that the server gets. A workspace may ask Onword to do less than the user allows, never more.
import { workspace } from "vscode";
import languages from "./languages.json";

const FREE = ["ghostText", "eagerness", "listSize", "listOnSpace"];

function inspect(name: string) {
  const found = workspace.getConfiguration("onword").inspect(name);
  return { user: found?.globalValue ?? found?.defaultValue, workspace: found?.workspaceValue };
}

export function userValue(name: string): unknown {
  return inspect(name).user;
}

/** A bad item would make the server drop the whole list, the user's part included. */
export function strings(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === "string");
}

function offIfEither(name: string): unknown {
  return inspect(name).workspace === false ? false : userValue(name);
}

function joined(name: string): string[] {
  // In a pattern, "!" takes back an exclusion.
  const added = strings(inspect(name).workspace).filter((item) => !item.trimStart().startsWith("!"));
  return [...strings(userValue(name)), ...added];
}

export function serverSettings() {
  const all = workspace.getConfiguration("onword");
  return {
    ...Object.fromEntries(FREE.map((name) => [name, all.get(name)])),
    enabled: offIfEither("enabled"),
    memory: offIfEither("memory"),
    workspace: offIfEither("workspace"),
    disabledLanguages: joined("disabledLanguages"),
    exclude: joined("exclude"),
    languages: aliases(),
    model: userValue("model"),
    device: userValue("device"),
  };
}

function aliases(): Record<string, string> {
  return { ...workspace.getConfiguration("onword").get<Record<string, string>>("languages") };
}

export function knownLanguages(): string[] {
  return [...languages.prose, ...languages.source, ...Object.keys(aliases())];
}

export function proseLanguages(): string[] {
  const known = aliases();
  return knownLanguages().filter((id) => languages.prose.includes(known[id] ?? id));
}
