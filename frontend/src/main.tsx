import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { call, useAnswer } from "./api";
import { Search } from "./Search";
import { Fault, SetupContext } from "./shared";
import { Start } from "./Start";
import "./styles/base.css";
import "./styles/pages.css";
import "./styles/text.css";
import { TextPage } from "./text/TextPage";
import { Train } from "./Train";
import type { Setup } from "./types";

const PAGES = { "": "Read", search: "Search", train: "Train" };

function useAddress(): [string, URLSearchParams] {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => addEventListener("hashchange", () => setHash(location.hash)), []);
  const [page = "", query] = hash.slice(1).split("?");
  return [page, new URLSearchParams(query)];
}

function ThemeSwitch() {
  const [theme, setTheme] = useState(localStorage.getItem("theme"));
  const isDark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  document.documentElement.style.colorScheme = theme ?? "";
  const other = isDark ? "light" : "dark";
  return (
    <button class="quiet" onClick={() => (localStorage.setItem("theme", other), setTheme(other))}>
      {isDark ? "Light" : "Dark"}
      <span class="unseen"> colours</span>
    </button>
  );
}

function App() {
  const [page, query] = useAddress();
  const name = query.get("name") ?? "";
  // Training adds a model, so the list is asked for again on leaving that page.
  const setup = useAnswer(() => call<Setup>("GET", "setup"), [page === "train"]);
  useEffect(() => {
    document.title = page === "text" ? `${name} · kalamos` : "kalamos";
    scrollTo(0, 0);
  }, [page, name]);
  return (
    <>
      <header class="masthead">
        <a class="wordmark" href="#">
          kalamos
        </a>
        <nav aria-label="Pages">
          {Object.entries(PAGES).map(([key, label]) => (
            <a href={`#${key}`} aria-current={key === page ? "page" : undefined}>
              {label}
            </a>
          ))}
        </nav>
        <ThemeSwitch />
      </header>
      <main>
        <Fault problem={setup.problem} />
        {setup.value && (
          <SetupContext.Provider value={setup.value}>
            {page === "text" ? (
              <TextPage key={`${query}`} name={name} at={query.get("at")} />
            ) : page === "search" ? (
              <Search address={query} />
            ) : page === "train" ? (
              <Train />
            ) : (
              <Start />
            )}
          </SetupContext.Provider>
        )}
      </main>
    </>
  );
}

render(<App />, document.body);
