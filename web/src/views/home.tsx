import { useDesk } from "../desk";
import { Picker, SampleButton } from "../parts/buttons";
import { link, type View } from "../route";

const JOBS: [View, string, string][] = [
  ["read", "Read", "See any program as C#, what it can do, and who calls whom in a scene."],
  ["review", "Review", "Compare two versions of a world or a package, statement by statement."],
  ["explain", "Explain", "Turn a crash in VRChat's log into the line that threw, and its cause."],
  [
    "explore",
    "Explore",
    "Play a scene with lag and late joiners, and see each sync bug as a timeline.",
  ],
  ["write", "Write", "Write Udon Assembly with checks as you type, run it, and get the asset."],
];

export function Home() {
  const { api } = useDesk();
  return (
    <div class="scrolls">
      <div class="home">
        <h1>See what your Udon really does</h1>
        <p class="lead">
          For VRChat worlds. Nothing to install, and your files stay on this machine.
        </p>
        <div class="well">
          <p class="large">Drop a Unity project here</p>
          <p class="dim">or a package, a zip, a program, a text or a log. Pasting works too.</p>
          <div class="actions">
            <Picker label="Choose a folder" folder primary />
            <Picker label="Choose files" />
            <SampleButton view="read" />
          </div>
          <p class="dim small">
            Your browser may call it an upload. Nothing is sent: this page is barred from the
            network.
          </p>
        </div>
        <div class="jobs">
          {JOBS.map(([view, title, words]) => (
            <a key={view} class="card" href={link(view)}>
              <b>{title}</b>
              <span>{words}</span>
            </a>
          ))}
        </div>
        <footer class="actions dim small">
          <span>udonasm {VERSION}</span>
          {api && <span>API list: {api}</span>}
          {api === null && (
            <span>With 20kdc's api_c.json.xz, externs are checked and completed.</span>
          )}
          <Picker label={api === null ? "Add the API list" : "Use another list"} />
        </footer>
      </div>
    </div>
  );
}

export function NothingOpen({ view, words }: { view: View; words: string }) {
  return (
    <div class="empty">
      <p class="large">Nothing is open yet</p>
      <p class="dim">{words}</p>
      <div class="actions">
        <Picker label="Choose a folder" folder primary />
        <Picker label="Choose files" />
        <SampleButton view={view} />
      </div>
    </div>
  );
}
