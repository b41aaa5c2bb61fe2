"""What every command prints and writes: errors, styled text, files and the exit status."""
