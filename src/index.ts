export type { Cause, CheckResult, Status } from './checks/result.js';
export type { Progress } from './checks/scheduler.js';
export type { Level } from './contract/model.js';
export { type CheckOptions, type ContractOptions, check, type ScanOptions, scan } from './gate/check.js';
export type { CriterionResult, Report } from './gate/report.js';
export { type Validation, validate } from './gate/validate.js';
export type { Finding } from './guards/rule.js';
export { formatReport } from './report/terminal.js';
export { DonewhenError, type Problem } from './system/errors.js';
