// Mentions the larger model, once ever, to a writer who has come to use Onword.
import { type Command, commands, type Disposable, type Memento, window } from "vscode";
import { userValue } from "./settings";

const ENOUGH = 50; // suggestions taken

/** Each suggestion carries this, and VS Code runs it when one is taken. */
export const COUNT_TAKEN: Command = { command: "onword.countTaken", title: "" };

async function countTaken(state: Memento): Promise<void> {
  if (state.get("mentionedLargerModel") || userValue("model")) {
    return;
  }
  const taken = state.get("suggestionsTaken", 0) + 1;
  if (taken < ENOUGH) {
    return state.update("suggestionsTaken", taken);
  }
  await state.update("mentionedLargerModel", true);
  const message = "Onword predicts better with a larger model, which also runs on your computer.";
  void window
    .showInformationMessage(message, "Add a Larger Model")
    .then((choice) => choice && commands.executeCommand("onword.addModel"));
}

export function registerTip(state: Memento): Disposable {
  return commands.registerCommand(COUNT_TAKEN.command, () => countTaken(state));
}
