// Hands OpenCode's events to `vault hooks run opencode` and applies the answer. Every decision is made there.

import { execFile } from "node:child_process";

const SETTINGS = {"command": ["vault"]}; // Written by ClawVault, whose next install replaces this file.
// A last resort: `vault` keeps a shorter deadline of its own, and OpenCode keeps none.
const PATIENCE_MS = 30_000;

export const ClawVault = async ({ directory }) => {
  // A project's copy of this file is loaded beside the user's, and only one of them may speak for a vault.
  const speakers = (globalThis[Symbol.for("clawvault")] ??= {});
  if ((speakers[JSON.stringify([SETTINGS.vault, directory])] ??= import.meta.url) !== import.meta.url) return {};

  const briefings = new Map();
  const subagents = new Set();

  /** Resolves to the text for the model, or to "" on any failure. */
  const call = (event, sessionID, details) =>
    new Promise((resolve) => {
      if (!sessionID || subagents.has(sessionID) !== (event === "SubagentStart")) return resolve("");
      const [program, ...first] = SETTINGS.command;
      const words = [...first, "hooks", "run", "opencode", event, "--vault", SETTINGS.vault];
      const child = execFile(program, words, { timeout: PATIENCE_MS, windowsHide: true }, (_error, stdout) => resolve(stdout));
      child.stdin.on("error", () => {}); // It may end without reading.
      child.stdin.end(JSON.stringify({ session_id: sessionID, cwd: directory, ...details }));
    })
      .then((answer) => JSON.parse(answer || "{}").text ?? "")
      .catch(() => "");

  // The system prompt is built anew for each request, and any change to it empties the provider's prompt cache.
  const briefing = (sessionID) => {
    if (!briefings.has(sessionID)) briefings.set(sessionID, call(subagents.has(sessionID) ? "SubagentStart" : "SessionStart", sessionID));
    return briefings.get(sessionID);
  };

  let lastTurn;
  return {
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const text = await briefing(sessionID);
      if (text) system.push(text);
    },
    "chat.message": async ({ sessionID }, { message, parts }) => {
      await briefing(sessionID);
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      const text = await call("UserPromptSubmit", sessionID, { prompt: typed.map((part) => part.text).join("\n") });
      // Parts are ordered by their ids.
      if (text) parts.push({ id: `${parts.at(-1).id}m`, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },
    "tool.execute.after": async ({ sessionID }, result) => {
      const text = result.metadata?.exit && (await call("PostToolUseFailure", sessionID, { error: result.output }));
      if (text) result.output += `\n\n${text}`;
    },
    "experimental.session.compacting": async ({ sessionID }) => {
      await call("PreCompact", sessionID);
    },
    "shell.env": async (_input, { env }) => {
      env.CLAWVAULT_PATH = SETTINGS.vault;
    },
    event: async ({ event: { type, properties } }) => {
      if (type === "session.created" && properties.info.parentID) subagents.add(properties.info.id);
      if (type === "session.idle") lastTurn = call("Stop", properties.sessionID);
      if (type === "session.compacted") {
        briefings.set(properties.sessionID, call("SessionStart", properties.sessionID, { source: "compact" }));
      }
    },
    // No event ends a conversation, so they all end with OpenCode.
    dispose: async () => {
      await lastTurn;
      await Promise.all([...briefings.keys()].map((sessionID) => call("SessionEnd", sessionID)));
    },
  };
};
