# mvn package -DskipTests && docker build -t mullion server
# See docs/operate/deployment.md for what the config needs in a container.
FROM eclipse-temurin:17-jre AS unpacked
ADD target/mullion-*.tar.gz /unpacked/
RUN mv /unpacked/mullion-* /opt/mullion

FROM eclipse-temurin:17-jre
COPY --from=unpacked /opt/mullion /opt/mullion
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /var/lib/mullion mullion \
    && install -d -o mullion -g mullion -m 0700 /var/lib/mullion \
    && ln -s /opt/mullion/bin/mullion /usr/local/bin/mullion \
    && mullion --archive-classes
USER 10001:10001
VOLUME /var/lib/mullion
WORKDIR /var/lib/mullion
ENV JAVA_OPTS=-Xmx1g
EXPOSE 8765
# In bash alone, since not every JRE image has curl. With TLS or another port, give a check of your own.
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
    CMD ["bash", "-c", "exec 3<>/dev/tcp/127.0.0.1/8765 && printf 'GET /health HTTP/1.0\\r\\n\\r\\n' >&3 && read -r _ status _ <&3 && [ $status = 200 ]"]
ENTRYPOINT ["mullion"]
CMD ["serve", "--config", "/etc/mullion/mullion.yaml"]
