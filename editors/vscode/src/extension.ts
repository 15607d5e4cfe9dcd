// Ties the parts to VS Code's events.
import { commands, type ExtensionContext, StatusBarAlignment, window, workspace } from "vscode";
import { registerCommands } from "./commands";
import { cancelAdding } from "./models";
import { Server } from "./server";
import { proseLanguages } from "./settings";
import { showState } from "./status";
import { registerTip } from "./tip";

let running: Server | undefined;

export function activate(context: ExtensionContext): void {
  const item = window.createStatusBarItem("status", StatusBarAlignment.Right);
  item.name = "Onword";
  const update = () => showState(item, server.state);
  const server = (running = new Server(update));
  const start = () => {
    void commands.executeCommand("setContext", "onword.proseLanguages", proseLanguages());
    void server.restart();
  };
  context.subscriptions.push(
    item,
    ...registerCommands(server),
    registerTip(context.globalState),
    { dispose: cancelAdding },
    window.onDidChangeActiveTextEditor(update),
    workspace.onDidGrantWorkspaceTrust(start),
    workspace.onDidSaveNotebookDocument((notebook) => server.notebookSaved(notebook)),
    workspace.onDidChangeConfiguration((change) => {
      update();
      // The server applies the rest as it runs. These two decide what is started, and for which files.
      if (change.affectsConfiguration("onword.path") || change.affectsConfiguration("onword.languages")) {
        start();
      }
    }),
  );
  update();
  start();
}

export function deactivate(): Promise<void> | undefined {
  return running?.stop();
}
