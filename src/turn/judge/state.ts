/** What the record of a turn shows, where there is one. */
export interface TurnActivity {
  edits: number;
  commands: number;
  /** A test, build or other check ran after the last edit. */
  checkedAfterEdit: boolean;
  lastCheckFailed: boolean;
  /** Commands and agents still at work in the background. */
  running: number;
}

export interface TurnState {
  request: string;
  last_reply: string;
  activity?: TurnActivity;
}

const ACTIVITY: Record<keyof TurnActivity, 'number' | 'boolean'> = {
  edits: 'number',
  commands: 'number',
  checkedAfterEdit: 'boolean',
  lastCheckFailed: 'boolean',
  running: 'number',
};

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Why a value from outside is not a TurnState. Other keys are allowed, and go nowhere. */
export function flawIn(value: unknown): string | undefined {
  if (!isObject(value)) return 'a turn is an object with "request" and "last_reply".';
  const text = ['request', 'last_reply'].find((key) => typeof value[key] !== 'string');
  if (text) return `"${text}" ${value[text] === undefined ? 'is missing' : 'must be text'}.`;
  const { activity } = value;
  if (activity === undefined) return undefined;
  const wrong = Object.entries(ACTIVITY).find(([key, type]) => !isObject(activity) || typeof activity[key] !== type);
  return wrong && `"activity" needs "${wrong[0]}", a ${wrong[1]}.`;
}
