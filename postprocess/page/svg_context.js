// The part of a canvas's 2D context that Chart.js draws with, recorded as SVG.
class SvgContext {
  constructor(width, height) {
    this.canvas = { width, height, getContext: () => this };
    this.ruler = document.createElement("canvas").getContext("2d");
    this.svg = this.node("svg", { width, height, viewBox: `0 0 ${width} ${height}` });
    this.stack = [];
    this.clips = 0;
    Object.assign(this, { parent: this.svg, matrix: new DOMMatrix(), dash: [], lineWidth: 1, strokeStyle: "#000",
      fillStyle: "#000", font: "12px sans-serif", textAlign: "left", textBaseline: "alphabetic", path: "" });
  }
  node(tag, attributes, parent) {
    const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    parent?.append(node);
    return node;
  }
  save() {
    const { parent, matrix, dash, lineWidth, strokeStyle, fillStyle, font, textAlign, textBaseline } = this;
    this.stack.push({ parent, matrix, dash, lineWidth, strokeStyle, fillStyle, font, textAlign, textBaseline });
  }
  restore() { Object.assign(this, this.stack.pop()); }
  setTransform() {}
  resetTransform() {}
  clearRect() {}
  translate(x, y) { this.matrix = this.matrix.translate(x, y); }
  rotate(angle) { this.matrix = this.matrix.rotate(angle * 180 / Math.PI); }
  setLineDash(dash) { this.dash = dash; }
  measureText(text) { this.ruler.font = this.font; return this.ruler.measureText(text); }

  beginPath() { this.path = ""; }
  closePath() { if (this.path) this.path += "Z"; }
  moveTo(x, y) { this.path += `M${x.toFixed(2)} ${y.toFixed(2)}`; }
  lineTo(x, y) { this.path += `${this.path ? "L" : "M"}${x.toFixed(2)} ${y.toFixed(2)}`; }
  rect(x, y, width, height) { this.path += `M${x} ${y}h${width}v${height}h${-width}Z`; }
  // Only whole circles are drawn.
  arc(x, y, r) { this.path += `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`; }
  ellipse(x, y, rx, ry) { this.arc(x, y, ry); }

  fill() { this.node("path", { d: this.path, fill: this.fillStyle, transform: this.matrix }, this.parent); }
  stroke() {
    this.node("path", { d: this.path, fill: "none", stroke: this.strokeStyle, "stroke-width": this.lineWidth,
      "stroke-dasharray": this.dash.join(" ") || "none", transform: this.matrix }, this.parent);
  }
  fillRect(...box) { this.beginPath(); this.rect(...box); this.fill(); }
  strokeRect(...box) { this.beginPath(); this.rect(...box); this.stroke(); }
  clip() {
    const id = `clip${this.clips++}`;
    this.node("path", { d: this.path }, this.node("clipPath", { id }, this.svg));
    this.parent = this.node("g", { "clip-path": `url(#${id})` }, this.parent);
  }
  fillText(text, x, y) {
    this.node("text", { x, y, fill: this.fillStyle, style: `font: ${this.font}`, transform: this.matrix,
      "text-anchor": { center: "middle", right: "end" }[this.textAlign] ?? "start",
      "dominant-baseline": { middle: "central", top: "hanging" }[this.textBaseline] ?? "auto" }, this.parent).textContent = text;
  }
  toString() { return new XMLSerializer().serializeToString(this.svg); }
}
