// Lists what is wrong with the page as it now looks: contrast under WCAG AA in
// either theme, controls without a name, and anything cut off at the side.
(() => {
  const faults = new Set();
  const visible = (element) => element.checkVisibility({ visibilityProperty: true }) && !element.closest(":disabled");
  const name = (element) => `${element.localName}.${element.className} "${element.textContent.slice(0, 20)}"`;
  const parse = (colour) => [...colour.match(/[\d.]+/g).map(Number), 1].slice(0, 4);
  const over = (top, under, alpha = top[3]) => under.map((c, i) => (i < 3 ? top[i] * alpha + c * (1 - alpha) : 1));
  const ground = (element) => (element ? over(parse(getComputedStyle(element).backgroundColor), ground(element.parentElement)) : [255, 255, 255, 1]);
  const opacity = (element) => (element ? getComputedStyle(element).opacity * opacity(element.parentElement) : 1);
  const luminance = (colour) =>
    [0.2126, 0.7152, 0.0722].reduce((sum, weight, i) => {
      const c = colour[i] / 255;
      return sum + weight * (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
    }, 0);

  let measured = 0;
  const contrast = (element, colour, least, under = ground(element)) => {
    const ink = parse(colour);
    const [a, b] = [over(ink, under, ink[3] * opacity(element)), under].map((c) => luminance(c) + 0.05);
    const ratio = Math.max(a / b, b / a);
    measured++;
    if (!(ratio >= least)) faults.add(`${document.documentElement.dataset.theme} contrast ${ratio.toFixed(2)}: ${name(element)}`);
  };

  const elements = [...document.body.querySelectorAll("*")].filter(visible);
  for (const theme of ["light", "dark"]) {
    document.documentElement.dataset.theme = theme;
    for (const element of elements) {
      const style = getComputedStyle(element);
      const field = element.matches("input, textarea");
      if (field || [...element.childNodes].some((node) => node instanceof Text && node.data.trim())) contrast(element, style.color, 4.5);
      if (field) contrast(element, getComputedStyle(element, "::placeholder").color, 4.5);
      if (field) contrast(element, style.borderTopColor, 3);
      if (element.matches(".line[data-n]")) contrast(element, getComputedStyle(element, "::before").color, 4.5);
      if (element.matches(":focus-visible") && style.outlineStyle !== "none") contrast(element, style.outlineColor, 3, ground(element.parentElement));
    }
  }
  document.documentElement.dataset.theme = "";
  if (measured < 20) faults.add(`only ${measured} colours were measured`);

  for (const element of elements.filter((e) => e.matches("button, a, input, textarea, select, img, canvas, iframe, audio"))) {
    if (!(element.ariaLabel || element.alt || element.title || element.labels?.length || /\w/.test(element.innerText))) faults.add(`no name: ${name(element)}`);
    const { left, right } = element.getBoundingClientRect();
    if (left < 0 || right > innerWidth) faults.add(`cut off: ${name(element)}`);
  }
  return [...faults].join("\n");
})()
