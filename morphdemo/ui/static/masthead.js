// The page's top line: its name, the chosen project, and who is logged in.

import { fill, h, select } from "./page.js";
import { chooseProject, onProject, openProjects, openTab, refreshProjects, session } from "./session.js";
import { inTab } from "./storage.js";

const TAB = "morphdemo-tab";

/** A reload comes back to the same tab. */
function keepTab() {
  openTab(inTab.get(TAB));
  document.addEventListener("click", (event) => {
    const tab = event.target instanceof Element && event.target.closest("[data-tab-id]");
    if (!tab) return;
    inTab.set(TAB, tab.getAttribute("data-tab-id"));
    refreshProjects().catch(() => {}); // a collaborator may have started or renamed one
  });
}

/** @param {HTMLElement} root */
export function mount(root) {
  const projects = select([], undefined, { id: "project", onchange: () => chooseProject(projects.value) });
  const switcher = h("label.switcher", {}, "Project", projects);
  const logOut = h("a", { href: "/logout?all_session=false" }, "Log out");
  const visitor = session.logged_in && h("span.visitor", {}, h("bdi", {}, session.author), " · ", logOut);
  fill(root, h("h1", {}, "morphdemo"), h("span.gap"), switcher, visitor);
  onProject((project) => {
    const options = openProjects().map(({ id, name }) => new Option(name, id, false, id === project?.id));
    fill(projects, options);
    switcher.hidden = !project;
  });
  keepTab();
  return () => {};
}
