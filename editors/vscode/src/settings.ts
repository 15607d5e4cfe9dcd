// The settings that the server gets. A workspace may ask Onword to do less than the user allows, never more.
import { ConfigurationTarget, workspace } from "vscode";
import languages from "./languages.json";
import { within } from "./patterns";

const FREE = ["ghostText", "eagerness", "listSize", "listOnSpace"];

function inspect(name: string) {
  const found = workspace.getConfiguration("onword").inspect(name);
  return { user: found?.globalValue ?? found?.defaultValue, workspace: found?.workspaceValue };
}

export function userValue(name: string): unknown {
  return inspect(name).user;
}

export function saveUserValue(name: string, value: unknown): Thenable<void> {
  return workspace.getConfiguration("onword").update(name, value, ConfigurationTarget.Global);
}

export function programName(): string {
  const path = userValue("path");
  return typeof path === "string" && path ? path : "onword";
}

/** Whatever a list, even a malformed one, names. The server reads it in the same way. */
export function textsIn(value: unknown): string[] {
  if (typeof value === "object" && value !== null) {
    return Array.isArray(value) ? value.flatMap(textsIn) : Object.keys(value);
  }
  return typeof value === "string" ? [value] : [];
}

/** A bad value is passed on: the server reports it, and takes it for off. */
function offIfEither(name: string): unknown {
  const { user, workspace: own } = inspect(name);
  return (own ?? true) === true ? user : own;
}

/** In a pattern, "!" takes back an exclusion. */
function additions(value: unknown): string[] {
  return textsIn(value).filter((item) => !item.trimStart().startsWith("!"));
}

/** The user's part goes on as it is, so that the server can report a bad one and salvage it. */
function joined(name: string): unknown[] {
  return [...[userValue(name)].flat(), ...additions(inspect(name).workspace)];
}

function excludedByFolders(): string[] {
  return (workspace.workspaceFolders ?? []).flatMap(({ uri }) => {
    const own = workspace.getConfiguration("onword", uri).inspect("exclude")?.workspaceFolderValue;
    return additions(own).flatMap((pattern) => within(uri.fsPath, pattern));
  });
}

export function isEnabled(): boolean {
  return offIfEither("enabled") === true;
}

export function isDisabledFor(language: string): boolean {
  return textsIn(joined("disabledLanguages")).includes(language);
}

export function serverSettings() {
  const all = workspace.getConfiguration("onword");
  return {
    ...Object.fromEntries(FREE.map((name) => [name, all.get(name)])),
    enabled: offIfEither("enabled"),
    memory: offIfEither("memory"),
    workspace: offIfEither("workspace"),
    disabledLanguages: joined("disabledLanguages"),
    exclude: [...joined("exclude"), ...excludedByFolders()],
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
