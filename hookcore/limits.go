package hookcore

// NotesPerFile is the most notes that one read or write of a file brings.
const NotesPerFile = notesPerFile
