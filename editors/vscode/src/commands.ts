// The commands in the palette. Their ids differ from the server's, which the client registers too.
import { commands, type Disposable, window } from "vscode";
import { addModel } from "./models";
import type { Server, Status } from "./server";
import { isDisabledFor, isEnabled, saveUserValue, textsIn, userValue } from "./settings";
import { describe } from "./status";

const OFF_HERE = "This workspace's own settings keep Onword off.";

async function toggle(): Promise<void> {
  const turnOn = !isEnabled();
  await saveUserValue("enabled", turnOn);
  if (turnOn && !isEnabled()) {
    void window.showInformationMessage(OFF_HERE);
  }
}

async function toggleLanguage(): Promise<void> {
  const language = window.activeTextEditor?.document.languageId;
  if (!language) {
    void window.showInformationMessage("Open a file in that language first.");
    return;
  }
  const turnOn = isDisabledFor(language);
  const others = textsIn(userValue("disabledLanguages")).filter((other) => other !== language);
  await saveUserValue("disabledLanguages", turnOn ? others : [...others, language]);
  if (turnOn && isDisabledFor(language)) {
    void window.showInformationMessage(OFF_HERE);
  }
}

async function forgetWord(server: Server): Promise<void> {
  const editor = window.activeTextEditor;
  const value = editor?.document.getText(editor.selection) || server.offered;
  const word = (await window.showInputBox({ prompt: "Onword will never suggest this word.", value }))?.trim();
  if (word) {
    await server.execute("onword.forget", word);
    await commands.executeCommand("editor.action.inlineSuggest.hide");
    window.setStatusBarMessage(`Onword will never suggest "${word}".`, 5000);
  }
}

async function allowWord(server: Server): Promise<void> {
  const word = (await window.showInputBox({ prompt: "Onword may suggest this word again." }))?.trim();
  if (word) {
    const wasForgotten = await server.execute<boolean>("onword.allow", word);
    const message = wasForgotten ? `Onword may suggest "${word}" again.` : `"${word}" was not forgotten.`;
    window.setStatusBarMessage(message, 5000);
  }
}

async function showStatus(server: Server): Promise<void> {
  const status = await server.execute<Status>("onword.status");
  void window.showInformationMessage(`Onword ${status.version}: ${describe(status)}. Model: ${status.model ?? "none"}`);
}

export function registerCommands(server: Server): Disposable[] {
  const restart = () => server.restart();
  const all = { toggle, toggleLanguage, forgetWord, allowWord, addModel, showStatus, restart };
  return Object.entries(all).map(([name, run]) => commands.registerCommand(`onword.${name}`, () => run(server)));
}
