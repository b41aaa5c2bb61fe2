// Runs in the page. It plays the viewer's turns until the game has winners, and returns what looked wrong on the way.

(async () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const box = (element) => element.getBoundingClientRect();
  const middle = (element) => [box(element).x + box(element).width / 2, box(element).y + box(element).height / 2];
  const faults = new Set();

  function look() {
    for (const element of all(".side b, .nameplate, .controls button, .hand .card")) {
      const { left, top, right, bottom } = box(element);
      if (left < 0 || top < 0 || right > innerWidth || bottom > innerHeight) faults.add(`${element.className} is cut`);
    }
    const [display] = all(".display");
    if (display.scrollHeight > display.clientHeight + 1) faults.add("the centre is too high");
    if (display.scrollWidth > display.clientWidth + 1) faults.add("the centre is too wide");
    for (const card of all(".played-trick .card")) {
      const [[x0, y0], [x1, y1]] = [middle(card.parentElement), middle(card)];
      const closeness = (seat) => {
        const [x, y] = middle(seat);
        return Math.cos(Math.atan2(y - y0, x - x0) - Math.atan2(y1 - y0, x1 - x0));
      };
      const [nearest] = all(".seat").sort((a, b) => closeness(b) - closeness(a));
      const name =
        nearest.dataset.seat === all(".mine.occupant")[0].parentElement.dataset.seat
          ? "you"
          : nearest.querySelector(".name").textContent;
      const lines = all(".log p").filter((line) => line.textContent.includes(" play"));
      const spoken = card.ariaLabel.split(": ")[1];
      const played = lines
        .slice(-all(".played-trick .card").length)
        .filter((line) => line.querySelector(".in-text").ariaLabel === spoken);
      if (!played.some((line) => line.textContent.toLowerCase().startsWith(name)))
        faults.add(`${card.ariaLabel} lies before ${name}`);
    }
  }

  while (!all(".winners").length) {
    if (all(".action-bar.mine").length) {
      look();
      const button = () => all(".controls > button:enabled")[0];
      for (const card of all('.hand [aria-disabled="false"]')) if (!button()) card.click();
      button().click();
    }
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
  look();
  return [...faults];
})();
