package dev.millrace.app.serve;

/** What an instance does besides deciding commands, which all of them do. */
enum InstanceRole {
    /** Answers clients. */
    API,
    /** Compiles statements and runs their jobs. */
    COMPILER
}
