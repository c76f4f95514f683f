// Shows a movie, with a slider for the time. All players of a page move together.
const players = [];
const diverging = [[33, 102, 172], [247, 247, 247], [178, 24, 43]];
const molten = [120, 235, 255];

function addPlayer(section, movie) {
  const pixels = Uint8Array.from(atob(movie.pixels), (letter) => letter.charCodeAt(0));
  const stops = movie.difference ? diverging : heat;
  const colours = Array.from({ length: 256 }, (_, level) => [...(level === 255 ? molten : shade(stops, (level - 1) / 253)), level ? 255 : 0]);
  const canvas = Object.assign(add(section, "canvas", "", "field"), { width: movie.columns, height: movie.rows });
  Object.assign(canvas.style, { width: `${Math.min(1100, 360 * movie.width / movie.height)}px`, aspectRatio: movie.width / movie.height });

  const controls = add(section, "div", "", "controls");
  const play = add(controls, "button", "Play");
  const slider = Object.assign(add(controls, "input"), { type: "range", max: movie.times.length - 1, ariaLabel: "Time" });
  const clock = add(controls, "output");
  const legend = add(section, "div", "", "controls");
  add(legend, "span", `${movie.low.toFixed(0)} K`);
  add(legend, "span", "", "scale").style.background = `linear-gradient(to right, ${stops.map((stop) => `rgb(${stop})`)})`;
  add(legend, "span", `${movie.high.toFixed(0)} K`);
  if (movie.melts) add(legend, "span", "\u00a0above the liquidus\u00a0").style.background = `rgb(${molten})`;
  add(legend, "span", `The picture is ${brief(movie.width)} mm by ${brief(movie.height)} mm.`);

  const size = movie.columns * movie.rows;
  players.push((frame) => {
    const image = new ImageData(movie.columns, movie.rows);
    for (let i = 0; i < size; ++i) {
      const flipped = (movie.rows - 1 - Math.floor(i / movie.columns)) * movie.columns + (i % movie.columns);
      image.data.set(colours[pixels[frame * size + i]], 4 * flipped);
    }
    canvas.getContext("2d").putImageData(image, 0, 0);
    slider.value = frame;
    clock.textContent = `${brief(movie.times[frame])} s`;
  });
  const show = (frame) => players.forEach((player) => player(frame));
  slider.oninput = () => show(Number(slider.value));
  let timer = 0;
  play.onclick = () => {
    clearInterval(timer);
    timer = timer ? 0 : setInterval(() => show((Number(slider.value) + 1) % movie.times.length), 150);
    play.textContent = timer ? "Pause" : "Play";
  };
  // Start at the last frame with a melt pool, unless another player has chosen.
  const lastMolten = pixels.lastIndexOf(255);
  players.start ??= lastMolten < 0 ? movie.times.length - 1 : Math.floor(lastMolten / size);
  show(players.start);
}
