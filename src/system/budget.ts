/** Time that several pieces of work share. Only the time spent in them counts. */
export class Budget {
  readonly totalMs: number;
  readonly #deadline: number;
  #spentMs = 0;

  /** `deadline`, from Date.now(), ends it sooner. */
  constructor(totalMs = Number.POSITIVE_INFINITY, deadline = Number.POSITIVE_INFINITY) {
    this.totalMs = totalMs;
    this.#deadline = deadline;
  }

  get leftMs(): number {
    return Math.max(0, Math.min(this.totalMs - this.#spentMs, this.#deadline - Date.now()));
  }

  get limited(): boolean {
    return Number.isFinite(this.totalMs);
  }

  /** The signal that `work` gets is aborted with `outer`, or when the time is up. */
  async spend<T>(outer: AbortSignal | undefined, work: (signal?: AbortSignal) => Promise<T>): Promise<T> {
    if (!this.limited) return work(outer);
    const started = Date.now();
    const limit = new AbortController();
    const timer = setTimeout(() => limit.abort(), this.leftMs);
    try {
      return await work(AbortSignal.any([limit.signal, ...(outer ? [outer] : [])]));
    } finally {
      clearTimeout(timer);
      this.#spentMs += Date.now() - started;
    }
  }
}
