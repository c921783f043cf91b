package secret

import (
	"fmt"
	"testing"
)

func TestMasksChosenPasswords(t *testing.T) {
	for _, c := range [][2]string{
		{"DB_PASSWORD=%s", "correcthorse"}, {"password: %s", "hunter2222"}, {"the password is %s", "Hunter2Hunter2!"},
		{"log in as admin with password %s", "Tr0ub4dor&3"}, {"PGPASSWORD=%s psql", "letmein"}, {`{"password": "%s"}`, "open sesame"},
		{"the password for the staging db is %s, try it", "swordfish"}, {"set the password to %s.", "summer24"},
		{"login --password %s", "hunter22"}, {"JWT_SECRET=%s", "keyboardcat"}, {"my passphrase is `%s`", "blue horse staple"},
	} {
		if got, want := Mask(fmt.Sprintf(c[0], c[1])), fmt.Sprintf(c[0], Masked); got != want || Mask(got) != got {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	for _, text := range []string{
		"fix the password reset page", "the password is wrong", "the password is incorrect.", "the password is hashed with bcrypt", "password: string",
		"the password field is empty", "send the password to the server", "password = input()", "add password validation", "password must be 12 characters",
		"the password is too short!", "password=request.form.password", `the "password" and "email" fields`, "DB_PASSWORD= is blank", "make the tests pass 100% of runs",
	} {
		if got := Mask(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}
