// Runs in every frame before its own scripts, in an isolated world that they cannot see.
// look() stops animations and videos, and returns the frame's state.
{
  let changed = performance.now();
  const markChanged = () => { changed = performance.now(); };
  const changes = new MutationObserver(markChanged);
  const watch = (root) => changes.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  watch(document);
  addEventListener("load", markChanged);

  // An adopted sheet is no change to the DOM, and no content policy forbids it.
  const noCaret = new CSSStyleSheet();
  noCaret.replaceSync("*:not(#_#_#_) { caret-color: transparent !important }");

  const roots = (root) => [root, ...[...root.querySelectorAll("*")].flatMap((el) => el.shadowRoot ? roots(el.shadowRoot) : [])];

  // An endless animation is removed, unless it is all that makes its element visible.
  const stopEndless = (animation) => {
    animation.cancel();
    const { target } = animation.effect;
    if (!target || target.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return;
    const { delay, duration } = animation.effect.getComputedTiming();
    animation.pause();
    animation.currentTime = delay + duration / 2;
  };

  const freeze = (root) => {
    if (!root.adoptedStyleSheets.includes(noCaret)) root.adoptedStyleSheets.push(noCaret);
    for (const animation of root.getAnimations()) {
      if (animation.playState !== "running" || !(animation.timeline instanceof DocumentTimeline) || !animation.playbackRate) continue;
      if (Number.isFinite(animation.effect.getComputedTiming().endTime)) animation.finish();
      else stopEndless(animation);
    }
    for (const video of root.querySelectorAll("video")) {
      if (video.paused) continue;
      video.pause();
      video.currentTime = 0;
      markChanged();
    }
  };

  globalThis.look = async () => {
    const all = roots(document);
    const find = (selector) => all.flatMap((root) => [...root.querySelectorAll(selector)]);
    all.forEach(watch);
    all.forEach(freeze);
    await Promise.allSettled(find("img[decoding=async]").filter((img) => img.complete).map((img) => img.decode()));
    if (document.fonts.status === "loading" || find("video").some((video) => video.seeking)) markChanged();
    return {
      loaded: document.readyState === "complete",
      quietMs: performance.now() - changed,
      paints: find("canvas, video, marquee, progress").length > 0, // can move with no change to the DOM
      address: location.href,
      width: innerWidth,
      height: innerHeight,
      contentWidth: document.scrollingElement?.scrollWidth ?? 0,
    };
  };
}
