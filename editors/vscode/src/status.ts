// The status bar item.
import * as vscode from "vscode";
import type { Server } from "./server";
import { isDisabledFor, isEnabled } from "./settings";

/** "loading", the device and any larger model, or why there are no suggestions. */
export function describe(state: Server["state"]): string {
  const language = vscode.window.activeTextEditor?.document.languageId;
  if (state === "stopped") return "not running";
  if (!isEnabled()) return "off";
  if (language && isDisabledFor(language)) return `off for ${language}`;
  if (state === "starting" || !state.ready) return "loading";
  if (state.model === null) return "no model";
  const running = state.lstm ? state.device.toUpperCase() : "n-gram only";
  return state.large ? `${running}, ${state.large}` : running;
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
