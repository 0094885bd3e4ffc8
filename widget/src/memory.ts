// Hints that outlast a reload. The service has the facts, so nothing is lost or doubled where storage is forbidden.

interface Hints {
  /** The number of the buyer's latest try at buying. */
  attempt?: number;
  /** The hold that they last had, by which to tell them that it has lapsed. */
  hold?: string;
}

export class Memory {
  #hints: Hints = {};

  constructor(private readonly name: string) {}

  read(): Hints {
    try {
      this.#hints = JSON.parse(localStorage.getItem(this.name) ?? "{}") as Hints;
    } catch {
      // This page's own copy will do.
    }
    return this.#hints;
  }

  write(changes: Hints): void {
    this.#hints = { ...this.read(), ...changes };
    try {
      localStorage.setItem(this.name, JSON.stringify(this.#hints));
    } catch {
      // As above.
    }
  }
}
