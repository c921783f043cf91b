// Pipes OpenCode's events to stet-hook, which decides everything. If that is
// missing, broken or slow, OpenCode goes on without it.
import { spawn } from "node:child_process";
import { argv } from "node:process";

const command = ["stet-hook", "--client", "opencode"];
const timeout = 10_000;

/** @typedef {{deny?: string, context?: string, notice?: string}} Answer */
/** @typedef {{id: string, sessionID: string, role: string, time: {created: number}, finish?: string, agent?: string, model?: object}} Message */
/** @typedef {{type: string, text?: string, synthetic?: boolean, id?: string, sessionID?: string, messageID?: string}} Part */
/** @typedef {{sessionID: string, callID: string, tool: string}} Call */
/** @typedef {{exit?: number, answers?: string[][]}} Metadata */
/** @typedef {Call & {type: string, state: {status: string, input: object, error?: string}}} ToolPart */
/** @typedef {{type: string, properties: {sessionID: string, info: Message, part: ToolPart}}} BusEvent */
/** @typedef {{root?: Promise<string>, prompt?: Message, reply?: Message, expanded?: boolean}} Session */
/**
 * @typedef {object} Client
 * @property {{showToast(request: object): Promise<unknown>}} tui
 * @property {{get(request: object): Promise<{data?: {parentID?: string}}>, promptAsync(request: object): Promise<unknown>}} session
 */

/**
 * @param {object} payload
 * @returns {Promise<Answer>}
 */
async function runHook(payload) {
  const child = spawn(command[0], command.slice(1), { stdio: ["pipe", "pipe", "ignore"], windowsHide: true });
  let timer;
  let output = "";
  try {
    await new Promise((resolve, reject) => {
      timer = setTimeout(() => {
        child.kill("SIGKILL");
        reject(new Error(`no answer in ${timeout / 1000} s`));
      }, timeout);
      child.on("error", reject);
      child.on("close", (status) => (status === 0 ? resolve(status) : reject(new Error(`exit status ${status}`))));
      child.stdout.setEncoding("utf8").on("data", (text) => (output += text));
      child.stdin.on("error", () => {}); // the exit status says more
      child.stdin.end(JSON.stringify(payload));
    });
  } finally {
    clearTimeout(timer);
  }
  return { ...JSON.parse(output || "{}") };
}

/** @param {{client: Client, directory: string}} opencode */
export const Stet = async ({ client, directory }) => {
  /** @type {Map<string, Session>} */
  const sessions = new Map();
  // OpenCode does not wait for the handling of an event, so its next hook does.
  /** @type {Promise<unknown>} */
  let events = Promise.resolve();
  let failing = false;

  /** @param {string} id */
  function session(id) {
    const known = sessions.get(id) ?? {};
    sessions.set(id, known);
    return known;
  }

  /**
   * Finds the person's session, of which a subagent's is a descendant.
   * @param {string} id
   * @returns {Promise<string>}
   */
  function rootOf(id) {
    session(id).root ??= client.session.get({ path: { id } }).then(
      ({ data }) => (data?.parentID ? rootOf(data.parentID) : id),
      () => id,
    );
    return session(id).root ?? Promise.resolve(id);
  }

  /** @param {string} message */
  function show(message) {
    client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {});
  }

  /**
   * Never throws, since OpenCode would take that for a denial.
   * @param {string} name
   * @param {string} id of the session
   * @param {object} [details]
   * @returns {Promise<Answer>}
   */
  async function send(name, id, details) {
    try {
      const { prompt, reply } = session(id);
      const root = await rootOf(id);
      const answer = await runHook({
        hook_event_name: name,
        cwd: directory,
        session_id: root,
        agent_id: root === id ? "" : id,
        prompt_id: prompt?.id,
        reply_id: reply?.id,
        ...details,
      });
      failing = false;
      if (answer.notice) show(answer.notice);
      return answer;
    } catch (error) {
      if (!failing) show(`stet-hook is missing or failed, so rules are not delivered or enforced (${error}); see: stet opencode status`);
      failing = true;
      return {};
    }
  }

  /**
   * @param {Call} call
   * @param {object} input
   */
  const describe = (call, input) => ({ tool_name: call.tool, tool_use_id: call.callID, tool_input: input });

  /** @param {string} id */
  async function stop(id) {
    const { prompt, reply } = session(id);
    const { context } = await send("session.idle", id, { finish: reply?.finish, exiting: argv.includes("run") });
    if (!context) return;
    const parts = [{ type: "text", text: context, synthetic: true }];
    client.session.promptAsync({ path: { id }, body: { agent: prompt?.agent, model: prompt?.model, parts } }).catch(() => {});
  }

  /** @param {() => Promise<unknown>} handle */
  function enqueue(handle) {
    events = events.then(handle).catch(() => {});
  }

  return {
    /** @param {{event: BusEvent}} input */
    async event({ event: { type, properties } }) {
      const { sessionID, info, part } = properties;
      if (type === "message.updated" && info.role === "assistant") {
        const known = session(info.sessionID);
        if (info.time.created >= (known.reply?.time.created ?? 0)) known.reply = info;
      } else if (type === "message.part.updated" && part.type === "tool" && part.state.status === "error") {
        enqueue(() => send(type, part.sessionID, { ...describe(part, part.state.input), tool_response: part.state.error }));
      } else if (type === "session.created" || type === "session.compacted") {
        enqueue(() => send(type, sessionID));
      } else if (type === "session.idle") {
        enqueue(() => stop(sessionID));
      }
    },

    /** @param {{sessionID: string}} input */
    async "command.execute.before"({ sessionID }) {
      session(sessionID).expanded = true;
    },

    /**
     * @param {{sessionID: string}} input
     * @param {{message: Message, parts: Part[]}} output
     */
    async "chat.message"({ sessionID }, { message, parts }) {
      await events;
      const { expanded } = session(sessionID);
      Object.assign(session(sessionID), { prompt: message, expanded: false });
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic).map((part) => part.text);
      const { context } = await send("chat.message", sessionID, { prompt: typed.join("\n"), expanded });
      if (!context) return;
      const id = `${parts.at(-1)?.id ?? `prt_${message.id}`}s`; // parts are ordered by id
      parts.push({ id, sessionID, messageID: message.id, type: "text", text: context, synthetic: true });
    },

    /**
     * @param {Call} call
     * @param {{args: object}} output
     */
    async "tool.execute.before"(call, { args }) {
      await events;
      const { deny } = await send("tool.execute.before", call.sessionID, describe(call, args));
      if (deny) throw new Error(deny);
    },

    /**
     * @param {Call & {args: object}} call
     * @param {{output?: string, content?: Part[], metadata?: Metadata} | undefined} result an MCP tool's has content
     */
    async "tool.execute.after"(call, result) {
      if (!result) return; // a subagent that a command started has failed
      const content = Array.isArray(result.content) ? result.content : undefined;
      const { context } = await send("tool.execute.after", call.sessionID, {
        ...describe(call, call.args),
        metadata: { exit: result.metadata?.exit, answers: result.metadata?.answers },
        tool_response: content?.map((part) => part.text ?? "") ?? result.output,
      });
      if (!context) return;
      if (content) content.push({ type: "text", text: context });
      else result.output = `${result.output ?? ""}\n\n${context}`;
    },

    async dispose() {
      await events;
      const last = [...sessions.values()].findLast((known) => known.prompt)?.prompt;
      if (last) await send("dispose", last.sessionID);
    },
  };
};
