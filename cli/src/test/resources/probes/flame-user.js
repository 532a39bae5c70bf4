// Uses the page of `sinter trace export` as a person would, and leaves what it saw in an attribute for TraceCommandTest.
{
  const frames = () => [...document.querySelectorAll(".frame")];
  const named = (start) => frames().find((frame) => frame.textContent.startsWith(start));
  const percent = (start) => Math.round((100 * named(start).offsetWidth) / document.querySelector("main").clientWidth);
  const text = (id) => document.getElementById(id).textContent;
  /** Sends the event to whatever is drawn on top at a frame. */
  const point = (event, start) => {
    const { x, y } = named(start).getBoundingClientRect();
    document.elementFromPoint(x + 4, y + 4).dispatchEvent(new MouseEvent(event, { bubbles: true }));
  };

  const seen = [document.title, `${document.images.length} images`, named("<").textContent, text("total")];
  seen.push(`${percent("parse")}% ${percent("env.read")}% ${named("env.read").className}`);
  point("mousemove", "parse");
  seen.push(text("details"));
  point("click", "parse");
  seen.push(`${percent("parse")}% ${percent("env.read")}%`);
  dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
  seen.push(`${percent("parse")}%`);
  document.getElementById("search").value = "PARSE";
  document.getElementById("search").dispatchEvent(new Event("input"));
  seen.push(`${text("found")} ${document.querySelectorAll(".match").length}`);
  document.body.dataset.seen = encodeURIComponent(seen.join("|"));
}
