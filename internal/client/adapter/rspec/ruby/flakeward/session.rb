# frozen_string_literal: true

module FlakewardAdapter
  # One run of RSpec's reporter: its attempts and its other errors.
  class Session
    # How a group of ordered steps says why it skips the rest.
    AFTER_FAILURE = /\b(previous|earlier|prior|preceding)\b/i.freeze

    PASSES_LIMIT = 250

    # @return [RSpec::Core::Reporter]
    attr_reader :reporter
    # @return [Stream]
    attr_reader :stream

    # @param stream [Stream]
    # @param reporter [RSpec::Core::Reporter]
    def initialize(stream, reporter)
      @stream = stream
      @reporter = reporter
      @plan = Plan.new(stream)
      @passes = []
      @blamed = nil
      @excused = false
      @told_error = false
    end

    # @return [void]
    def plan
      files = RSpec.world.all_example_groups.group_by { |group| FlakewardAdapter.file(group) }
      files.each_value { |groups| @plan.add(groups) }
      @stream.flush
    end

    # @param example [RSpec::Core::Example] one that is about to fail because a before(:context) hook did
    # @return [void]
    def blame_context(example)
      @blamed = example
    end

    # Reports an example's attempts.
    # @param example [RSpec::Core::Example]
    # @return [String, nil] the reason for which its failure is excused, if it is
    def finished(example)
      metadata = example.metadata
      if example.exception || metadata[:execution_result].pending_message || metadata[:retry_exceptions]&.first
        return report(example)
      end

      # Passes are held back, to be told at once and with the times that RSpec takes. One that is lost did not run.
      send_passes if @passes.size >= PASSES_LIMIT
      @passes << example
      nil
    end

    # @param exception [Exception]
    # @param context [String] RSpec's words for where it arose
    # @return [void]
    def error(exception, context)
      send_passes
      @told_error = true
      message = "#{Errors.message(exception)}\n#{Text.utf8(context)}"
      @stream.add(Text.object(type: 'error', message: message, stack: Errors.stack(exception)))
      @stream.flush
    end

    # @return [void]
    def finish
      send_passes
      # The files in .rspec are required before the adapter is.
      if RSpec.world.non_example_failure && !@told_error
        @stream.add(Text.object(type: 'error', message: 'RSpec had an error outside of examples'))
      end
      @stream.close('{"type":"end"}')
    end

    private

    # @return [void]
    def send_passes
      return if @passes.empty?

      keys = Text.integers(@plan.keys(@passes))
      times = Text.integers(@passes.map { |example| ((example.metadata[:execution_result].run_time || 0) * 1e6).to_i })
      @passes.clear
      @stream.add(%({"type":"passes","numbers":#{keys},"microseconds":#{times}}))
      @stream.flush
    end

    # @param example [RSpec::Core::Example] one that did not simply pass
    # @return [String, nil] the reason for which its failure is excused, if it is
    def report(example)
      send_passes
      key = @plan.key(example)
      retried(example, key)
      return failed(example, key) if example.exception

      status = example.execution_result.pending_message ? 'skipped' : 'passed'
      @stream.add(attempt(key, status, microseconds(example))) unless held_back?(example)
      nil
    end

    # Reports the failures after which rspec-retry ran the example again.
    # @param example [RSpec::Core::Example]
    # @param key [Integer]
    # @return [void]
    def retried(example, key)
      example.metadata[:retry_exceptions]&.first(example.metadata[:retry_attempts].to_i)&.each do |exception|
        @stream.add(attempt(key, 'failed', 0, %(,"errors":#{Errors.list(exception, 'test')},"excused":true)))
      end
    end

    # @param example [RSpec::Core::Example]
    # @param key [Integer]
    # @return [String, nil] the reason for which the failure is excused, if it is
    def failed(example, key)
      duration = microseconds(example)
      errors = Errors.list(example.exception, @blamed.equal?(example) ? 'shared' : 'test')
      reason = @stream.ask(%({"type":"ask","key":"#{key}","errors":#{errors}}))
      @excused = true if reason
      @stream.add(attempt(key, 'failed', duration, %(,"errors":#{errors},"excused":#{!reason.nil?})))
      @stream.flush
      reason
    end

    # An example that is skipped because an excused one failed has not run. Only its reason can tell.
    # @param example [RSpec::Core::Example]
    # @return [Boolean]
    def held_back?(example)
      @excused && example.skip == true && AFTER_FAILURE.match?(Text.utf8(example.execution_result.pending_message.to_s))
    end

    # @param key [Integer]
    # @param status [String]
    # @param duration [Integer] in microseconds
    # @param more [String] further fields, each after a comma
    # @return [String] the event
    def attempt(key, status, duration, more = '')
      %({"type":"attempt","key":"#{key}","status":"#{status}","duration_ms":#{duration}e-3#{more}})
    end

    # @param example [RSpec::Core::Example]
    # @return [Integer]
    def microseconds(example)
      ((example.clock.now.to_f - example.execution_result.started_at.to_f) * 1_000_000).round
    end
  end
end
