// Starts and stops the server, and knows its status.
import { homedir } from "node:os";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { findProgram, missingMessage } from "./program";
import { knownLanguages, programName, proseLanguages, serverSettings } from "./settings";
import { COUNT_TAKEN } from "./tip";

export interface Status {
  ready: boolean;
  lstm: boolean;
  device: string;
  model: string | null;
  /** The larger model's name, once it is in use. */
  large: string | null;
  version: string;
}

// Where people write. Other schemes hold old revisions, logs and the like.
const SCHEMES = ["file", "untitled", "vscode-notebook-cell", "vscode-scm"];

export class Server {
  state: Status | "starting" | "stopped" = "starting";
  /** The word that the last ghost text began with. */
  offered = "";
  private client?: lsp.LanguageClient;
  private restarting = Promise.resolve();
  private readonly log = vscode.window.createOutputChannel("Onword", { log: true });

  constructor(private readonly onChange: () => void) {}

  /** One at a time, as two clients cannot both register the server's commands. */
  restart(): Promise<void> {
    this.restarting = this.restarting
      .then(() => this.stop())
      .then(() => this.start())
      .catch(() => this.set("stopped")); // the client has told the user why
    return this.restarting;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch((error: unknown) => this.log.warn(String(error)));
  }

  async execute<T>(command: string, ...args: string[]): Promise<T> {
    if (!this.client?.isRunning()) {
      throw new Error('Onword is not running. Try "Onword: Restart".');
    }
    return (await this.client.sendRequest(lsp.ExecuteCommandRequest.type, { command, arguments: args })) as T;
  }

  /** Memory learns on a save, and VS Code reports none for a notebook's cells. */
  notebookSaved(notebook: vscode.NotebookDocument): void {
    if (this.client?.isRunning()) {
      for (const { document } of notebook.getCells()) {
        const textDocument = this.client.code2ProtocolConverter.asTextDocumentIdentifier(document);
        void this.client.sendNotification(lsp.DidSaveTextDocumentNotification.type, { textDocument });
      }
    }
  }

  private set(state: Server["state"]): void {
    this.state = state;
    this.onChange();
  }

  private async start(): Promise<void> {
    const name = programName();
    const command = findProgram(name);
    if (!command) {
      this.set("stopped");
      void this.reportMissing(name);
      return;
    }
    // From the home folder, so that a relative model path cannot lead into the workspace.
    const program = { command, args: ["serve"], options: { cwd: homedir() } };
    const client = (this.client = new lsp.LanguageClient("onword", "Onword", program, {
      documentSelector: knownLanguages().flatMap((language) => SCHEMES.map((scheme) => ({ language, scheme }))),
      initializationOptions: { trusted: vscode.workspace.isTrusted, statusNotifications: true },
      outputChannel: this.log,
      revealOutputChannelOn: lsp.RevealOutputChannelOn.Never, // or a fault would raise a message on each key
      middleware: this.middleware(),
    }));
    client.onDidChangeState(({ newState }) => {
      if (newState !== lsp.State.Running) {
        this.set(newState === lsp.State.Starting ? "starting" : "stopped");
      }
    });
    // What the notification says wins: the answer may catch a brief indexing, whose end is never announced.
    client.onNotification("onword/status", async (told: Partial<Status>) =>
      this.set({ ...(await this.execute<Status>("onword.status")), ...told }),
    );
    await client.start();
  }

  private async sendSettings(): Promise<void> {
    await this.client?.sendNotification(lsp.DidChangeConfigurationNotification.type, { settings: serverSettings() });
  }

  private middleware(): lsp.Middleware {
    return {
      // Left alone, the client would pass on the workspace's settings unchecked.
      workspace: {
        configuration: ({ items }) => items.map(serverSettings),
        didChangeConfiguration: () => this.sendSettings(),
        // A new folder's exclusions must get there before the server reads it.
        didChangeWorkspaceFolders: (event, next) => this.sendSettings().then(() => next(event)),
      },
      handleWorkDoneProgress: () => undefined, // the status bar item shows it
      provideCompletionItem: async (document, position, context, token, next) => {
        // In source files Enter may accept an item, so a space must never open the list there.
        const onSpace = context.triggerKind === vscode.CompletionTriggerKind.TriggerCharacter;
        if (onSpace && !proseLanguages().includes(document.languageId)) {
          return undefined;
        }
        const answer = await next(document, position, context, token);
        countWhenTaken(itemsOf(answer));
        return answer;
      },
      provideInlineCompletionItems: async (document, position, context, token, next) => {
        const answer = await next(document, position, context, token);
        countWhenTaken(itemsOf(answer));
        const [item] = itemsOf(answer);
        if (typeof item?.insertText === "string") {
          const before = document.lineAt(position).text.slice(0, item.range?.start.character);
          this.offered = firstWord(before, item.insertText);
        }
        return answer;
      },
    };
  }

  private async reportMissing(name: string): Promise<void> {
    const choice = await vscode.window.showWarningMessage(missingMessage(name), "Try Again", "Set Its Path");
    if (choice === "Try Again") {
      await this.restart();
    } else if (choice) {
      await vscode.commands.executeCommand("workbench.action.openSettings", "onword.path");
    }
  }
}

function itemsOf<T>(answer: T[] | { items: T[] } | null | undefined): T[] {
  return (Array.isArray(answer) ? answer : answer?.items) ?? [];
}

function countWhenTaken(items: { command?: vscode.Command }[]): void {
  for (const item of items) {
    item.command = COUNT_TAKEN;
  }
}

/** The whole of the first word that `text` adds to, or begins after, `before`. */
function firstWord(before: string, text: string): string {
  const words = [...(before + text).matchAll(/\p{L}+(?:['’]\p{L}+)*/gu)];
  return words.find((word) => word.index + word[0].length > before.length)?.[0] ?? "";
}
