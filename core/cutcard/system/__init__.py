"""The little that the dealer, the client and the command all ask of the operating system."""
