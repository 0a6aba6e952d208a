import { useEffect, useMemo, useState } from "preact/hooks";
import { type Sides, useDesk } from "../desk";
import type { Review as ReviewData } from "../engine/calls";
import { engines } from "../engine/engine";
import { CopyButton, download, Picker, SampleButton } from "../parts/buttons";
import { Job } from "../parts/job";
import { Messages } from "../parts/messages";

export function Review() {
  const { sides, change } = useDesk();
  const [view, setView] = useState("written");
  const [old, next] = sides;
  const chooser = (
    <div class="sides">
      <Side index={0} />
      <button
        type="button"
        title="Swap old and new"
        aria-label="Swap old and new"
        onClick={() => change({ sides: [next, old] })}
      >
        ⇄
      </button>
      <Side index={1} />
    </div>
  );
  if (!old || !next) {
    return (
      <div class="empty scrolls">
        <p class="large">Review two versions</p>
        <p class="dim">
          Two folders, packages or zips, or two programs or scenes. Drop one on each side.
        </p>
        {chooser}
        <SampleButton view="review" />
      </div>
    );
  }
  const request = { old: old.id, new: next.id, view };
  return (
    <div class="column">
      {chooser}
      <div class="column listed">
        <div class="bar">
          <select
            aria-label="Show code as"
            value={view}
            onChange={(event) => setView(event.currentTarget.value)}
          >
            <option value="written">As written</option>
            <option value="csharp">As C#</option>
            <option value="instructions">As instructions</option>
          </select>
        </div>
        <Job
          label="Comparing"
          of={[request]}
          run={(watch) => engines.reader.ask("review", request, sides, watch)}
        >
          {(review) => <Report review={review} />}
        </Job>
      </div>
    </div>
  );
}

function Side({ index }: { index: 0 | 1 }) {
  const { sides, project, change } = useDesk();
  const takeProject = () => change({ sides: sides.with(index, project) as Sides });
  return (
    <fieldset class="side" data-side={index} aria-label={index ? "New version" : "Old version"}>
      <div class="grows">
        <small class="dim">{index ? "New" : "Old"}</small>
        <b>{sides[index]?.name ?? "Nothing yet"}</b>
      </div>
      <div class="actions">
        <Picker label="File" side={index} />
        <Picker label="Folder" side={index} folder />
        {project && !sides[index] && (
          <button type="button" onClick={takeProject} title={project.name}>
            What is open
          </button>
        )}
      </div>
    </fieldset>
  );
}

function Report({ review }: { review: ReviewData }) {
  const { html, markdown, isEmpty, count, messages } = review;
  const url = useMemo(() => URL.createObjectURL(new Blob([html], { type: "text/html" })), [html]);
  useEffect(() => () => URL.revokeObjectURL(url), [url]);
  return (
    <>
      <div class="bar end">
        <CopyButton text={markdown} label="Copy Markdown" />
        <button type="button" onClick={() => download("review.html", html)}>
          Download
        </button>
      </div>
      {messages && (
        <div class="notes scrolls">
          <Messages text={messages} />
        </div>
      )}
      {isEmpty ? (
        <div class="empty">
          <p class="large">No differences</p>
          <p class="dim">{count ?? "The two are the same."}</p>
        </div>
      ) : (
        <iframe title="The review" sandbox="allow-same-origin" src={url} />
      )}
    </>
  );
}
