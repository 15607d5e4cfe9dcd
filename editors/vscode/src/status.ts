// The status bar item.
import * as vscode from "vscode";
import type { Server } from "./server";
import { serverSettings } from "./settings";

/** "loading", the device, or why there are no suggestions. */
export function describe(state: Server["state"]): string {
  const { enabled, disabledLanguages } = serverSettings();
  const language = vscode.window.activeTextEditor?.document.languageId;
  if (state === "stopped") return "not running";
  if (enabled === false) return "off";
  if (language && disabledLanguages.includes(language)) return `off for ${language}`;
  if (state === "starting" || !state.ready) return "loading";
  if (state.model === null) return "no model";
  return state.lstm ? state.device.toUpperCase() : "n-gram only";
}

export function showState(item: vscode.StatusBarItem, state: Server["state"]): void {
  const text = describe(state);
  item.text = `${text === "loading" ? "$(loading~spin) " : ""}Onword: ${text}`;
  if (state === "stopped") {
    [item.command, item.tooltip] = ["onword.restart", "Start Onword"];
  } else if (text.startsWith("off for")) {
    [item.command, item.tooltip] = ["onword.toggleLanguage", "Turn Onword on for this language"];
  } else {
    [item.command, item.tooltip] = ["onword.toggle", `Turn Onword ${text === "off" ? "on" : "off"}`];
  }
  item.show();
}
