import { useState } from "preact/hooks";
import { useDesk } from "../desk";
import { engines } from "../engine/engine";
import { CopyButton, Picker, SampleButton } from "../parts/buttons";
import { Job } from "../parts/job";
import { Messages } from "../parts/messages";
import { Outline, sections } from "../parts/outline";
import { Pane } from "../parts/pane";
import { link } from "../route";

const LOGS = String.raw`%USERPROFILE%\AppData\LocalLow\VRChat\VRChat`;

export function Explain() {
  const { log, project, change, takeLog } = useDesk();
  const [typed, setTyped] = useState("");
  if (!log) {
    return (
      <div class="empty scrolls">
        <p class="large">Explain a crash</p>
        <p class="dim">
          Drop or paste a log of VRChat or Unity. VRChat keeps them in <code>{LOGS}</code>
        </p>
        <textarea
          aria-label="Log"
          placeholder="An exception occurred during Udon execution, this UdonBehaviour will be halted…"
          rows={8}
          spellcheck={false}
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
        <div class="actions">
          <button
            type="button"
            class="primary"
            disabled={!typed.trim()}
            onClick={() => takeLog({ path: "pasted", file: new Blob([typed]) })}
          >
            Explain it
          </button>
          <Picker label="Choose a log" />
          <SampleButton view="explain" />
        </div>
      </div>
    );
  }
  return (
    <div class="column">
      <div class="sides">
        <div class="side">
          <div class="grows">
            <small class="dim">Log</small>
            <b>{log.path}</b>
          </div>
          <button type="button" onClick={() => change({ log: undefined })}>
            Another log
          </button>
        </div>
        <div class="side">
          <div class="grows">
            <small class="dim">Programs</small>
            <b>{project?.name ?? "Add the world, to find the line that threw"}</b>
          </div>
          <div class="actions">
            <Picker label="Files" />
            <Picker label="Folder" folder primary={!project} />
          </div>
        </div>
      </div>
      <Job
        label="Looking for the place"
        of={[log.id, project?.id]}
        run={(watch) => engines.reader.ask("explain", { id: project?.id, log }, [project], watch)}
      >
        {({ text, places, errors }) => (
          <Pane name={`explain ${log.id}`}>
            {sections(text).map(({ heading, lines }, index) => (
              <article key={index} class="card">
                <h2>{heading}</h2>
                <Outline lines={lines} />
                <div class="actions">
                  {places[index]?.map(({ key, name, line }) => (
                    <a
                      key={`${key} ${line}`}
                      class="button"
                      href={link("read", { file: key, line })}
                    >
                      Show {name}
                    </a>
                  ))}
                </div>
              </article>
            ))}
            <Messages text={errors} />
            <CopyButton text={text} label="Copy as text" />
          </Pane>
        )}
      </Job>
    </div>
  );
}
