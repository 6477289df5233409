"""The commands, which `cli` gathers. Each imports what is heavy when it runs, so none pays for another's libraries."""
