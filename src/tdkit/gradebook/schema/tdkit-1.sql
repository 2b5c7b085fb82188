-- Version 1 of our tables. A released file never changes: a later release adds tdkit-2.sql, and so on.
-- A `record` is JSON, and a field added to one later needs a default.

CREATE TABLE tdkit_version (version INTEGER NOT NULL);

CREATE TABLE tdkit_student (id TEXT PRIMARY KEY, record TEXT NOT NULL);

CREATE TABLE tdkit_document (key TEXT PRIMARY KEY, data BLOB NOT NULL);

CREATE TABLE tdkit_assignment (
    name TEXT PRIMARY KEY,
    seed TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    questions TEXT NOT NULL
);

-- Work that has no owner is filed under the student ''.
CREATE TABLE tdkit_attempt (
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    number INTEGER NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (assignment, student, number)
);

-- What each path held for a student when it was last graded.
CREATE TABLE tdkit_source (
    assignment TEXT NOT NULL,
    source TEXT NOT NULL,
    student TEXT NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (assignment, source, student)
);

-- What each folder of submitted/ held when we last saw it.
CREATE TABLE tdkit_folder (
    assignment TEXT NOT NULL,
    name TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (assignment, name)
);

-- The scores alone, which are quick to read for a whole class, and the engine's full result.
CREATE TABLE tdkit_result (
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    record TEXT NOT NULL,
    detail TEXT NOT NULL,
    PRIMARY KEY (assignment, student)
);

CREATE TABLE tdkit_decision (
    id INTEGER PRIMARY KEY,
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    record TEXT NOT NULL
);
CREATE INDEX tdkit_decision_by_student ON tdkit_decision (assignment, student);

-- Who gave the marks in nbgrader's rows, and marks for answers that no longer count.
CREATE TABLE tdkit_hand_mark (
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (assignment, student)
);

-- Without these, nbgrader's own score queries take quadratic time.
CREATE INDEX tdkit_grade_by_notebook ON grade (notebook_id);
CREATE INDEX tdkit_comment_by_notebook ON comment (notebook_id);
CREATE INDEX tdkit_notebook_by_submission ON submitted_notebook (assignment_id);
