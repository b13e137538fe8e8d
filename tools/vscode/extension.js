// Starts `carrot lsp`, and starts it again when a setting changes.

const { window, workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

async function start() {
  const settings = workspace.getConfiguration("carrot");
  const command = settings.get("path");
  client = new LanguageClient(
    "carrot",
    "Carrot",
    { command, args: ["lsp"] },
    {
      documentSelector: [{ scheme: "file", language: "carrot-signals" }],
      initializationOptions: { assetFolders: settings.get("assetFolders") },
    },
  );
  try {
    await client.start();
  } catch {
    window.showErrorMessage("Cannot run `carrot lsp`. Install carrot-signals-cli, or set `carrot.path`.");
  }
}

async function stop() {
  if (client?.isRunning()) await client.dispose();
}

exports.activate = (context) => {
  // One after another, so that quick changes leave one server running.
  let started = start();
  const restart = (change) => {
    if (change.affectsConfiguration("carrot")) started = started.then(stop).then(start, start);
  };
  context.subscriptions.push(workspace.onDidChangeConfiguration(restart));
};

exports.deactivate = stop;
