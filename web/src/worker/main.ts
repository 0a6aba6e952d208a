// The worker. Its first message is the library, and each later one is a request.

import { initSync, Session } from "../../generated/udonasm_web";
import { lastPanic, register, reply } from "./host";

function answer(session: Session, request: unknown): void {
  const json = JSON.stringify(request, (_, it: unknown) =>
    it instanceof Blob ? register(it) : it,
  );
  try {
    reply({ kind: "answer", json: session.answer(json) });
  } catch (error) {
    if (typeof error === "string") {
      reply({ kind: "failure", message: error });
    } else {
      const message = `error: the browser couldn't finish this: ${lastPanic ?? String(error)}\n`;
      reply({ kind: "broken", message: `${message}help: the command line has more room\n` });
    }
  }
}

self.onmessage = ({ data: module }: MessageEvent<WebAssembly.Module>) => {
  initSync({ module });
  const session = new Session();
  self.onmessage = ({ data }) => answer(session, data);
};
