export type { Cause, CheckResult, Status } from './checks/result.js';
export type { Progress } from './checks/scheduler.js';
export type { Level } from './contract/model.js';
export {
  type AnswerAudit,
  type AnsweredClaim,
  type Audit,
  type AuditedClaim,
  type AuditOptions,
  audit,
  type TranscriptAudit,
} from './gate/audit/audit.js';
export { type CheckOptions, type ContractOptions, check, type ScanOptions, scan } from './gate/check.js';
export { type Stats, type StatsOptions, stats } from './gate/history/stats.js';
export type { CriterionResult, Report } from './gate/report.js';
export { type ReviewOptions, type ReviewPacket, type ReviewReport, review, reviewPacketOf } from './gate/review.js';
export type { Run, RunRecord } from './gate/run-record.js';
export { type Validation, validate } from './gate/validate.js';
export { type VerifyOptions, verify } from './gate/verify.js';
export type { Finding } from './guards/rule.js';
export type { ProvenCheck } from './proofs/model.js';
export { type BundleVerification, verifyBundle } from './report/bundle/read.js';
export { writeBundle } from './report/bundle/write.js';
export { formatReport } from './report/terminal.js';
export { DonewhenError, type Problem } from './system/errors.js';
export { type Judgement, type JudgeSettings, judge } from './turn/judge/index.js';
export type { TurnState } from './turn/judge/state.js';
export type { Violation } from './turn/review/result.js';
