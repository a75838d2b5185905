// The entry of the plugin: the events of HOOK.md, and those that OpenClaw gives only to a plugin.

import { callVault, forward } from "./shim.js";

const EVENTS = [
  "gateway:startup",
  "gateway:shutdown",
  "agent:bootstrap",
  "command:new",
  "command:reset",
  "session:auto-reset",
  "session:compact:before",
];

export default {
  id: "clawvault",
  name: "ClawVault",
  register(api) {
    const settings = { ...api.pluginConfig };

    const handler = (event) => {
      settings.workspace = event.context.workspaceDir ?? settings.workspace;
      return forward(event, settings);
    };
    api.registerHook(EVENTS, handler, { name: "clawvault", description: "Briefs each session and saves what it learned" });

    api.on("before_prompt_build", async (event, { sessionKey, sessionId, agentId, trigger, runId, workspaceDir }) => {
      const prompt = event.currentUserMessage ?? event.prompt;
      const details = { sessionKey, sessionId, agentId, trigger, runId, prompt };
      const { prependContext } = await callVault("before_prompt_build", details, { ...settings, workspace: workspaceDir });
      return prependContext ? { prependContext } : undefined;
    });

    // So that the agent's own `vault` commands reach the same vault, as the same agent.
    api.on("resolve_exec_env", (_event, { agentId }) => ({
      ...(settings.vault && { CLAWVAULT_PATH: settings.vault }),
      ...(agentId && agentId !== "main" && { CLAWVAULT_AGENT: agentId }),
    }));
  },
};
