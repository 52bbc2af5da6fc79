// Each visible text whose contrast with what lies behind it is under 4.5, as WCAG measures it.
() => {
  const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const painted = (layers) => {
    for (const [colour, alpha] of [["white", 1], ...layers]) {
      Object.assign(pen, { fillStyle: colour, globalAlpha: alpha }).fillRect(0, 0, 1, 1);
    }
    const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((byte) => {
      const part = byte / 255;
      return part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4;
    });
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const faint = [];
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode.data.trim(), element = texts.currentNode.parentElement;
    const exempt = element.closest(":disabled, [aria-hidden=true], [data-testid=stIconMaterial], #js-plotly-tester");
    if (!text || exempt || !element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) continue;
    const behind = [];
    let opacity = 1;
    for (let at = element; at; at = at.parentElement) {
      behind.unshift([getComputedStyle(at).backgroundColor, 1]);
      opacity *= getComputedStyle(at).opacity;
    }
    const style = getComputedStyle(element), ink = element instanceof SVGElement ? style.fill : style.color;
    const [back, front] = [painted(behind), painted([...behind, [ink, opacity]])];
    const ratio = Math.max(back / front, front / back);
    if (ratio < 4.5) faint.push(`${ratio.toFixed(1)}: ${text.slice(0, 40)}`);
  }
  return faint;
}
