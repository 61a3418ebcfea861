package dev.mullion.integration.console;

import dev.mullion.integration.database.Tools;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium. With {@code -Dconsole.screenshots=FOLDER} it keeps pictures of the pages. */
final class Browser implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("console.patience", 90));

    private final ChromeDriver driver;

    /** Skips the calling test where there is no browser, except in CI, which installs one. */
    Browser(Path profile) {
        ChromeOptions options = new ChromeOptions()
                .setBinary(program("chromium"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--disable-dev-shm-usage",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                        "--user-data-dir=" + profile);
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, Level.WARNING.getName()));
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(program("chromedriver"))
                        .build(),
                options);
        driver.manage().timeouts().implicitlyWait(PATIENCE).scriptTimeout(PATIENCE);
        emulate(1280, 860, "light");
    }

    void open(String url) {
        driver.get("about:blank");
        driver.get(url);
    }

    /** Waits for it to appear. */
    WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    /** Waits for a link, button or summary with exactly that text. */
    void click(String text) {
        driver.findElement(By.xpath("//*[self::a or self::button or self::summary][not(@disabled)][.='" + text + "']"))
                .click();
    }

    /** Types where the focus is. */
    void keys(CharSequence keys) {
        driver.switchTo().activeElement().sendKeys(keys);
    }

    void setOnline(boolean online) {
        driver.executeCdpCommand("Network.enable", Map.of());
        driver.executeCdpCommand(
                "Network.emulateNetworkConditions",
                Map.of("offline", !online, "latency", 0, "downloadThroughput", -1, "uploadThroughput", -1));
    }

    Path downloadInto(Path folder) {
        driver.executeCdpCommand(
                "Browser.setDownloadBehavior", Map.of("behavior", "allow", "downloadPath", folder.toString()));
        return folder;
    }

    /** The texts of all that match now. */
    List<String> texts(String selector) {
        List<?> found = (List<?>)
                run("return [...document.querySelectorAll(arguments[0])].map(each => each.textContent)", selector);
        return found.stream().map(String::valueOf).toList();
    }

    Object run(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    /** What the pages have logged since the last call: errors of scripts, failed requests and breaches of policy. */
    List<String> complaints() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    /** How far the page overflows a phone's width. */
    long overflow(String name) throws IOException {
        picture(name);
        emulate(390, 1200, "dark");
        picture(name + "-narrow");
        long overflow =
                (Long) run("return document.documentElement.scrollWidth - document.documentElement.clientWidth");
        emulate(1280, 860, "light");
        return overflow;
    }

    @Override
    public void close() {
        driver.quit();
    }

    private void emulate(int width, int height, String scheme) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
        driver.executeAsyncScript("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))");
    }

    private void picture(String name) throws IOException {
        String folder = System.getProperty("console.screenshots");
        if (folder != null) {
            Files.write(
                    Files.createDirectories(Path.of(folder)).resolve(name + ".png"),
                    driver.getScreenshotAs(OutputType.BYTES));
        }
    }

    private static File program(String name) {
        return Tools.find(name)
                .orElseThrow(() -> Tools.missing(name, "on Debian, install chromium and chromium-driver", true))
                .toFile();
    }
}
