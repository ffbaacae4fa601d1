// Comforts for every page. Each page works without them.
"use strict";

document.documentElement.classList.add("js");

// Times arrive in UTC, and are shown in the reader's own zone.
function localiseTimes() {
  for (const element of document.querySelectorAll("time[data-local]")) {
    element.title = element.textContent;
    element.textContent = new Date(element.dateTime).toLocaleString([], {
      dateStyle: "medium",
      timeStyle: element.dataset.local,
    });
    delete element.dataset.local;
  }
}
localiseTimes();
// An observer runs before the next paint, so a live page does not flicker.
new MutationObserver(localiseTimes).observe(document.body, { subtree: true, childList: true, attributeFilter: ["data-local"] });

document.addEventListener("click", async ({ target }) => {
  target.closest("[data-dismiss]")?.parentElement.remove();

  const button = target.closest("[data-copy]");
  if (!button) return;
  const source = document.getElementById(button.dataset.copy);
  const label = (button.dataset.label ??= button.textContent);
  getSelection().selectAllChildren(source);
  source.select?.();
  // The clipboard API exists only on HTTPS and localhost.
  const copied = await navigator.clipboard?.writeText(source.value ?? source.innerText).then(() => true, () => false);
  button.textContent = copied || document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  setTimeout(() => (button.textContent = label), 2000);
});

// Nobody is looking at a hidden tab, so it does not poll.
document.addEventListener("htmx:config:request", (event) => {
  if (document.hidden && event.detail.ctx.sourceEvent?.type === "every") event.preventDefault();
});

// A button spins while its form is on its way.
document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => {
  ctx.request.submitter?.setAttribute("aria-busy", "true");
});
document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  ctx.request.submitter?.removeAttribute("aria-busy");
});

const offline = document.getElementById("offline");
document.addEventListener("htmx:error", () => (offline.hidden = false));
document.addEventListener("htmx:before:response", (event) => {
  const { status, headers } = event.detail.ctx.response;
  // Our errors say where they go. Any other is a proxy's page, not to be swapped in.
  const foreign = status >= 400 && !["HX-Retarget", "HX-Redirect", "HX-Refresh"].some((name) => headers.has(name));
  offline.hidden = !foreign;
  if (foreign) event.preventDefault();

  // What an earlier request did must not pass for the answer to this one.
  if (!headers.has("HX-Redirect") && (status >= 400 || event.detail.ctx.request.method !== "GET")) {
    for (const notice of document.querySelectorAll("main .notice:not(.warn):has(> [data-dismiss])")) notice.remove();
  }
});

// A stream that reconnects ignores redirects, so let the page find out why.
document.addEventListener("htmx:sse:error", ({ detail: { status } }) => {
  if ([401, 403, 404].includes(status)) location.reload();
});
