package browser

import (
	"os"
	"strings"
)

// disabledFeatures are features that call home, or that cost time and show nothing when headless.
var disabledFeatures = []string{
	"AutofillServerCommunication", "CertificateTransparencyComponentUpdater", "DialMediaRouteProvider",
	"MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints", "Translate",
	"BackForwardCache", "HttpsUpgrades", "PaintHolding", "SpareRendererForSitePerProcess",
	"WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "InitialWebUI", "WebUIReloadButton",
}

func flags(profile string) []string {
	list := []string{
		"--headless", "--remote-debugging-pipe", "--user-data-dir=" + profile,
		"--no-startup-window", "--no-first-run", "--no-default-browser-check", "--mute-audio",
		"--password-store=basic", "--use-mock-keychain",

		"--disable-background-networking", "--disable-breakpad", "--disable-client-side-phishing-detection",
		"--disable-component-extensions-with-background-pages", "--disable-component-update",
		"--disable-default-apps", "--disable-domain-reliability", "--disable-extensions", "--disable-sync",
		"--disable-field-trial-config", "--no-pings", "--disable-features=" + strings.Join(disabledFeatures, ","),

		// Every page runs as if it were in front.
		"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
	}
	if os.Geteuid() == 0 {
		list = append(list, "--no-sandbox") // it refuses to start as root otherwise
	}
	return list
}
