// Hands OpenClaw's events to `vault hooks run` and applies the answer. Every decision is made there.

import { execFile } from "node:child_process";

// A last resort: `vault` keeps a shorter deadline of its own.
const PATIENCE_MS = { before_prompt_build: 14_000, "gateway:shutdown": 8_000 };
const OTHER_PATIENCE_MS = 30_000;

/** Resolves to the answer, or to `{}` on any failure. `settings` may hold `command`, `vault` and `workspace`. */
export async function callVault(name, details, settings) {
  const [program, ...first] = settings.command ?? ["vault"];
  const words = [...first, "hooks", "run", "openclaw", name, ...(settings.vault ? ["--vault", settings.vault] : [])];
  const options = {
    cwd: settings.vault ? undefined : settings.workspace,
    timeout: PATIENCE_MS[name] ?? OTHER_PATIENCE_MS,
    killSignal: "SIGKILL",
    maxBuffer: 64 << 20,
    windowsHide: true,
  };
  // Any other process, such as `openclaw agent --local`, ends without an event that says so.
  const isGateway = process.argv.includes("gateway");
  try {
    const answer = await new Promise((resolve, reject) => {
      const child = execFile(program, words, options, (error, stdout, stderr) => {
        if (stderr) console.warn(`[clawvault] ${stderr.trim()}`);
        return error ? reject(error) : resolve(stdout);
      });
      child.stdin.on("error", () => {}); // It may end without reading.
      child.stdin.end(JSON.stringify({ ...details, pid: process.pid, isGateway }));
    });
    return JSON.parse(answer || "{}") ?? {};
  } catch (error) {
    console.warn(`[clawvault] ${name} failed (${error.code ?? error.signal ?? error.message}). Run \`vault compat\`.`);
    return {};
  }
}

/** One of the events in HOOK.md. */
export async function forward(event, settings) {
  const { context } = event;
  const files = context.bootstrapFiles ?? [];
  const details = {
    sessionKey: event.sessionKey,
    sessionId: (context.previousSessionEntry ?? context.sessionEntry ?? context).sessionId,
    agentId: context.agentId,
    files: files.map(({ name, path, content }) => ({ name, path, content })),
  };
  const answer = await callVault(`${event.type}:${event.action}`, details, settings);
  if (answer.files) {
    // New records, since OpenClaw keeps the old ones for the session's next turn.
    const byPath = new Map(files.map((file) => [file.path, file]));
    for (const file of answer.files) byPath.set(file.path, { ...byPath.get(file.path), ...file, missing: false });
    context.bootstrapFiles = [...byPath.values()];
  }
}
