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
