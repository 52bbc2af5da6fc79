// A replay of a finished run: each draft as it was written, then with its critique, and at last before and after.

const LEAST_MS = 3000, MOST_MS = 9000, MS_A_LETTER = 14;

export class Player {
  constructor(viewer) {
    this.viewer = viewer;
    this.at = null;
    this.timer = null;
  }

  get beats() {
    const { steps, answer, headline } = this.viewer.view;
    const beats = steps.flatMap((step, place) =>
      step.captions.map((caption, turn) => ({
        caption,
        number: place + 1,
        against: step.revises,
        mode: turn === 0 && step.revises ? "changes" : "clean",
        withoutCritique: turn === 0,
      })),
    );
    return [...beats, { caption: headline, number: answer, against: 1, mode: answer > 1 ? "sides" : "clean", isEnd: true }];
  }

  get beat() {
    return this.at === null ? null : this.beats[this.at];
  }

  go(at, playing = false) {
    clearTimeout(this.timer);
    this.at = Math.min(Math.max(at, 0), this.beats.length - 1);
    const { number, against, mode, isEnd, withoutCritique } = this.beat;
    const { text, notes } = this.viewer.view.steps[number - 1];
    const reading = withoutCritique ? text : Object.values(notes).join("").replace(/<[^>]*>/g, "");
    const wait = Math.min(MOST_MS, LEAST_MS + reading.length * MS_A_LETTER);
    this.timer = playing && !isEnd ? setTimeout(() => this.go(this.at + 1, true), wait) : null;
    this.viewer.show({ number, against, mode });
  }

  toggle() {
    if (this.timer) this.go(this.at);
    else this.go(this.at === null || this.beat.isEnd ? 0 : this.at, true);
  }

  stop() {
    clearTimeout(this.timer);
    this.at = this.timer = null;
  }
}
