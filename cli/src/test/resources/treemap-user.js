// Uses the page of `sinter size` as a person would, and leaves what it saw in an attribute for SizeTest.
{
  const all = (selector) => [...document.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((found) => found.textContent);
  const path = () => texts("nav button").join(" > ");
  const enter = (id, value, event) => {
    document.getElementById(id).value = value;
    document.getElementById(id).dispatchEvent(new Event(event));
  };
  /** Sends the event to whatever is drawn on top at a tile's label. */
  const point = (event, name) => {
    const { x, y } = all(".tile span").find((label) => label.textContent === name).getBoundingClientRect();
    const place = { clientX: x + 4, clientY: y + 4, bubbles: true };
    document.elementFromPoint(place.clientX, place.clientY).dispatchEvent(new MouseEvent(event, place));
  };

  const seen = [document.title, `${document.images.length} images`];
  seen.push(texts(".tile span").find((name) => name.includes("<img")));
  point("click", "functions");
  seen.push(path());
  point("mousemove", "below_own");
  seen.push(texts("#tip:not([hidden]) :is(strong, small)").join("; "));
  dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
  seen.push(path());
  enter("search", "OWN", "input");
  seen.push(`${texts("#found")[0].split(",")[0]}: ${texts(".match span").join(", ")}`);
  enter("view", "retainer", "change");
  point("click", "own");
  seen.push(path());
  document.body.dataset.seen = encodeURIComponent(seen.join("|"));
}
