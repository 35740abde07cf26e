# frozen_string_literal: true

module FlakewardAdapter
  # Words errors as rspec_junit_formatter does, because known errors were saved from its reports.
  module Errors
    module_function

    # Aggregated failures, and those of an example and its hooks, are given one by one,
    # so that a known one cannot stand for a new one.
    # @param exception [Exception]
    # @param phase [String]
    # @return [String] a JSON list
    def list(exception, phase)
      errors = leaves(exception).map { |leaf| Text.object(message: message(leaf), stack: stack(leaf), phase: phase) }
      "[#{errors.join(',')}]"
    end

    # @param exception [Exception]
    # @return [Array<Exception>]
    def leaves(exception)
      inner = exception.respond_to?(:all_exceptions) ? exception.all_exceptions : []
      inner.empty? ? [exception] : inner.flat_map { |each| leaves(each) }
    end

    # @param exception [Exception]
    # @return [String]
    def message(exception)
      kind = exception.class.name.to_s
      texts = [exception.to_s, exception.message.to_s, kind.start_with?('RSpec::') ? '' : kind]
      texts.map { |text| Text.utf8(text).strip }.uniq.join("\n")
    rescue StandardError
      kind
    end

    # @param exception [Exception]
    # @return [String]
    def stack(exception)
      frames = RSpec.configuration.backtrace_formatter.format_backtrace(exception.backtrace || [])
      [source(frames.first.to_s), *frames].compact.map { |line| Text.utf8(line) }.join("\n")
    end

    # @param frame [String]
    # @return [String, nil] the line of code that a frame names, marked as the failing one
    def source(frame)
      file, line = Text.utf8(frame).match(/\A(.+?):(\d+)/)&.captures
      code = File.binread(file).lines[line.to_i - 1] if file
      "> #{code.strip}" if code
    rescue StandardError
      nil
    end
  end
end
