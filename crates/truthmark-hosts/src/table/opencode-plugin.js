// When a turn ends, asks truthmark whether the docs need a look, and passes its answer on once.
import { execFile } from "node:child_process";

const TIMEOUT_MS = 30_000;

/**
 * The words that send the agent back, if any. A truthmark that is missing or fails says nothing.
 * @param {string} folder
 * @param {string} session
 * @returns {Promise<string | undefined>}
 */
function ask(folder, session) {
  return new Promise((resolve) => {
    const words = ["hook", "stop", "--host", "opencode"];
    const options = { cwd: folder, timeout: TIMEOUT_MS, shell: process.platform === "win32" };
    const child = execFile("truthmark", words, options, (_error, reply) => {
      try {
        resolve(JSON.parse(reply).reason);
      } catch {
        resolve(undefined);
      }
    });
    child.stdin?.on("error", () => {}).end(JSON.stringify({ cwd: folder, session_id: session }));
  });
}

/** @type {import("@opencode-ai/plugin").Plugin} */
export const Truthmark = async ({ client, directory }) => {
  // `opencode run` exits before a follow-up is answered, and truthmark would count it as said.
  if (process.argv.includes("run")) return {};
  /** The sessions whose current turn we started. @type {Set<string>} */
  const sentBack = new Set();
  return {
    event: async ({ event }) => {
      if (event.type !== "session.idle") return;
      const path = { id: event.properties.sessionID };
      if (sentBack.delete(path.id)) return;

      const session = await client.session.get({ path });
      const messages = (await client.session.messages({ path })).data ?? [];
      const last = messages.at(-1)?.info;
      const asked = messages.findLast(({ info }) => info.role === "user")?.info;
      // A subagent is not the one who finishes, and a cancelled or failed turn stays ended.
      if (session.data?.parentID || last?.role !== "assistant" || last.error) return;
      if (!last.finish || asked?.role !== "user") return;

      const text = await ask(directory, path.id);
      if (!text) return;
      sentBack.add(path.id);
      const { agent, model } = asked;
      await client.session.promptAsync({
        path,
        body: { agent, model, parts: [{ type: "text", text }] },
      });
    },
  };
};
