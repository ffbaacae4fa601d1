// The admin panel's dialogs and live pages. Each page works without them.
"use strict";

{
  // A command's outcome is news once, not at each reload.
  const address = new URL(location);
  if (address.searchParams.has("command")) {
    address.searchParams.delete("command");
    history.replaceState(history.state, "", address);
  }

  const here = document.querySelector(".masthead nav [aria-current]");
  if (here) here.parentElement.scrollLeft = here.offsetLeft - (innerWidth - here.offsetWidth) / 2;

  const dialog = document.getElementById("dialog");
  const toasts = document.querySelector(".toasts");
  document.addEventListener("htmx:after:swap", ({ detail: { ctx } }) => {
    if (ctx.target?.id !== "dialog-body" || !dialog.querySelector("form") || dialog.open) return;
    dialog.append(toasts); // or the dialog would cover its own errors
    dialog.showModal();
  });
  dialog?.addEventListener("close", () => dialog.after(toasts));
  dialog?.addEventListener("click", ({ target }) => target.matches("[data-close]") && dialog.close());

  // A plugin's buttons may stay on the page. One that is pressed again a second
  // after its reply is meant again, so it gets a new form token.
  const pluginPage = document.querySelector(".plugin-page");
  let renewal;
  if (pluginPage) document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
    if (ctx.request.method === "GET") return;
    clearTimeout(renewal);
    const headers = JSON.stringify({ "Waystone-Form": crypto.getRandomValues(new Uint32Array(4)).join("") });
    renewal = setTimeout(() => pluginPage.setAttribute("hx-headers:inherited", headers), 1000);
  });

  const liveSwitch = document.getElementById("live-switch");
  const offline = document.getElementById("offline");
  let paused = false;
  const show = (state, label) => {
    offline.hidden = state !== "offline";
    if (!liveSwitch) return;
    liveSwitch.dataset.state = state;
    liveSwitch.textContent = label;
  };
  liveSwitch?.addEventListener("click", () => {
    // A stream sends only changes, so what was missed has to be fetched.
    if (paused) location.reload();
    paused = true;
    show("paused", "Paused");
  });

  // A page left open overnight should find a restarted server in seconds.
  htmx.config.sse = { reconnectMaxDelay: 5000 };
  document.addEventListener("htmx:sse:error", () => paused || show("offline", "Offline"));
  document.addEventListener("htmx:sse:before:message", (event) => {
    const name = event.detail.message.event;
    if (name === "ended") location.reload(); // and the page says why
    else if (paused) event.preventDefault();
    else if (name === "trouble") show("offline", "Offline");
    else show("live", "Live");
  });
}
