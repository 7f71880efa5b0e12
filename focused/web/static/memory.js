// Carries typed text, open sections and the scroll position over to a view that is drawn again.

const PATIENCE_MILLISECONDS = 10000;

function isEdited(control) {
  if (!control.options) return control.value !== control.defaultValue;
  return (
    control.selectedIndex !==
    Math.max(
      0,
      [...control.options].findIndex((it) => it.defaultSelected),
    )
  );
}

/** `controls` is a selector of the fields to remember. */
export function snapshot(view, controls) {
  const edited = [...view.querySelectorAll(controls)].filter((control) => control.name && isEdited(control));
  return {
    typed: edited.map(({ name, value }) => [name, value]),
    open: [...view.querySelectorAll("details")].flatMap((section, index) => (section.open ? [index] : [])),
    scroll: scrollY,
  };
}

/** A view is drawn as its responses arrive, so each part is restored when it appears. */
export function restore(view, { typed, open, scroll }, signal) {
  function type(name, value) {
    const control = view.querySelector(`[name="${name}"]`);
    if (!control || (control.options && ![...control.options].some((it) => it.value === value))) return false;
    control.value = value;
    return control.dispatchEvent(new Event("input"));
  }
  let steps = [
    ...typed.map((pair) => () => type(...pair)),
    ...open.map((index) => () => view.querySelectorAll("details")[index]?.toggleAttribute("open", true)),
    () => {
      scrollTo(0, scroll);
      return Math.abs(scrollY - scroll) < 1;
    },
  ];
  const attempt = () => (steps = steps.filter((step) => !step()));
  const observer = new MutationObserver(attempt);
  const stop = () => observer.disconnect();
  observer.observe(view, { childList: true, subtree: true, attributeFilter: ["hidden"] });
  signal.addEventListener("abort", stop);
  for (const name of ["wheel", "pointerdown", "keydown"]) addEventListener(name, stop, { signal });
  setTimeout(stop, PATIENCE_MILLISECONDS);
  attempt();
}
