// As much of Node's types as opencode_plugin.js needs. The whole would put Node's globals in the judge's page too.
declare module "node:process" {
  export const argv: string[];
}

declare module "node:child_process" {
  interface Child {
    stdin: { on(event: "error", listener: () => void): void; end(text: string): void };
    stdout: { setEncoding(encoding: "utf8"): { on(event: "data", listener: (text: string) => void): void } };
    on(event: "error", listener: (error: Error) => void): void;
    on(event: "close", listener: (status: number | null) => void): void;
    kill(signal: "SIGKILL"): void;
  }
  export function spawn(program: string, args: string[], options: { stdio: string[]; windowsHide: boolean }): Child;
}
